# Three nodes that share their worlds through Redis, on ports 7421 to 7423 of this machine.
# Untried: no container engine has run this file.
#
#   export KBD_KEY=$(openssl rand -hex 24)
#   docker compose up --build

x-node: &node
  build: .
  restart: unless-stopped
  # Requests get ten seconds to finish, and then the node hands its worlds over.
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  environment:
    KBD_KEY: ${KBD_KEY:?set KBD_KEY to a key of at least 16 characters}
    KBD_REDIS: redis://redis:6379
  depends_on:
    redis: {condition: service_healthy}

services:
  # Each node has its own copy of the imported knowledge.
  kbd1:
    <<: *node
    ports: ["127.0.0.1:7421:7420"]
    volumes: ["kbd1:/data"]
  kbd2:
    <<: *node
    ports: ["127.0.0.1:7422:7420"]
    volumes: ["kbd2:/data"]
  kbd3:
    <<: *node
    ports: ["127.0.0.1:7423:7420"]
    volumes: ["kbd3:/data"]

  redis:
    image: redis:7
    restart: unless-stopped
    # Without these, Redis may lose what kbd has acknowledged.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30

volumes:
  kbd1:
  kbd2:
  kbd3:
  redis:
