version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - exhaustive
    - nilerr
    - revive
    - unconvert
  settings:
    exhaustive:
      # A switch marked //exhaustive:enforce must name every constant, even if it has a default.
      explicit-exhaustive-switch: true
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
