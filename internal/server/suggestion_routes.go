package server

func (s *Server) suggestionRoutes() {}
