package server

import (
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/internal/editor"
)

// editorRoutes adds the editor's files, and the routes that only editors need.
func (s *Server) editorRoutes() {
	for path, file := range editor.Files() {
		s.router.GET(path, gin.WrapH(file))
		s.router.HEAD(path, gin.WrapH(file))
	}
}
