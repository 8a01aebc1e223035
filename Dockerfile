# Untried: no container engine has built this file.
#
#   docker build -t kbd .
#   docker run -p 127.0.0.1:7420:7420 -e KBD_KEY -v kbd:/data kbd

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /kbd ./cmd/kbd

# Alpine has the root certificates that kbd import needs, and a wget for the health check.
FROM alpine:3
RUN adduser -D -H -u 10001 kbd && install -d -o kbd /data
COPY --from=build /kbd /usr/local/bin/kbd
COPY LICENSE NOTICE /usr/share/doc/kbd/
USER 10001
VOLUME /data
ENV KBD_DATA=/data KBD_ADDR=:7420 KBD_LOG_FORMAT=json
EXPOSE 7420
# With TLS or another port, give a check of your own.
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:7420/readyz"]
ENTRYPOINT ["kbd"]
CMD ["serve"]
