package server

func (s *Server) worldRoutes() {}
