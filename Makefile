# Each target only calls Go, so a machine without make loses nothing.
.PHONY: test install dist check-dist

test:
	go run ./internal/test

install:
	go install ./cmd/kbd

dist:
	go run ./internal/dist

check-dist:
	go run ./internal/dist -check
