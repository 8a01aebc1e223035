# Each target only calls Go, so a machine without make loses nothing.
.PHONY: test install dist check-dist

test:
	go run ./tools/test

install:
	go install ./cmd/kbd

dist:
	go run ./tools/dist

check-dist:
	go run ./tools/dist -check
