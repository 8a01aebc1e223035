package server

import (
	"context"

	"github.com/kbd/kbd/internal/app/review"
)

func (s *Server) review(ctx context.Context, text string) (review.Findings, error) {
	file, err := s.host.Parse(ctx, draftName, []byte(text))
	return review.File(file, err, s.adviser.bake)
}
