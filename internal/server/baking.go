package server

import (
	"context"

	"github.com/kbd/kbd/internal/review"
)

func (s *Server) review(ctx context.Context, text string) (review.Findings, error) {
	return review.File(s.host.Parse(ctx, draftName, []byte(text)))
}
