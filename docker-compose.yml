# `docker compose up` serves wss://localhost. Set DEADHEAT_DOMAIN, in .env, to serve a public name.
# Other DEADHEAT_ settings in .env reach the lobbies and the match nodes. See docs/public-server.md.
name: deadheat

x-settings: &settings
  DEADHEAT_HOST: 0.0.0.0
  DEADHEAT_DATA_DIR: /data
  DEADHEAT_PORT: ${DEADHEAT_PORT:-7457}
  DEADHEAT_STORE: ${DEADHEAT_STORE:-redis://redis}
  # Of this network, Caddy alone. Trusting all of it would include its gateway, where outside traffic can appear.
  DEADHEAT_TRUSTED_PROXY: 172.28.57.2 ${DEADHEAT_TRUSTED_PROXY:-}

x-logging: &logging
  driver: local

x-server: &server
  build: .
  env_file:
    - path: .env
      required: false
  restart: unless-stopped
  logging: *logging
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits: &open-files
    nofile: 65536
  healthcheck:
    # A lobby that only stands by is as it should be.
    test:
      - CMD
      - python
      - -c
      - |
        import http.client, os, sys
        server = http.client.HTTPConnection("127.0.0.1", int(os.environ["DEADHEAT_PORT"]), timeout=4)
        server.request("GET", "/healthz")
        answer = server.getresponse()
        sys.exit(answer.status != 200 and b'"standby"' not in answer.read())
    interval: 15s
    timeout: 5s
    start_period: 15s

# Whichever of the two starts first has the players, and the other stands by.
x-lobby: &lobby
  <<: *server
  depends_on:
    redis: {condition: service_healthy}
    caddy: {condition: service_started}

# Services stop in the reverse of the order of their needs, so the nodes drain while the rest still run.
x-node: &node
  <<: *server
  stop_grace_period: 3m
  depends_on:
    redis: {condition: service_healthy}
    caddy: {condition: service_started}
    lobby: {condition: service_started}
    lobby2: {condition: service_started}

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    volumes: [redis:/data]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      start_period: 2m

  lobby:
    <<: *lobby
    environment:
      <<: *settings
      DEADHEAT_ROLE: lobby
      DEADHEAT_PUBLIC_URL: wss://${DEADHEAT_DOMAIN:-localhost}
    volumes: [lobby:/data]

  lobby2:
    <<: *lobby
    environment:
      <<: *settings
      DEADHEAT_ROLE: lobby
      DEADHEAT_PUBLIC_URL: wss://${DEADHEAT_DOMAIN:-localhost}
    volumes: [lobby2:/data]

  node1:
    <<: *node
    environment:
      <<: *settings
      DEADHEAT_ROLE: match
      DEADHEAT_PUBLIC_URL: wss://${DEADHEAT_DOMAIN:-localhost}/node1
    volumes: [node1:/data]

  node2:
    <<: *node
    environment:
      <<: *settings
      DEADHEAT_ROLE: match
      DEADHEAT_PUBLIC_URL: wss://${DEADHEAT_DOMAIN:-localhost}/node2
    volumes: [node2:/data]

  caddy:
    image: caddy:2-alpine
    environment:
      DEADHEAT_DOMAIN: ${DEADHEAT_DOMAIN:-localhost}
      CADDY_TRUSTED_PROXY: ${DEADHEAT_TRUSTED_PROXY:-}
      CADDY_LOBBY: lobby:${DEADHEAT_PORT:-7457}
      CADDY_LOBBY2: lobby2:${DEADHEAT_PORT:-7457}
      CADDY_NODE1: node1:${DEADHEAT_PORT:-7457}
      CADDY_NODE2: node2:${DEADHEAT_PORT:-7457}
    # IPv4 only: Docker would relay IPv6 players into this network as if they all had the gateway's address.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, caddy:/data]
    networks:
      default: {ipv4_address: 172.28.57.2}
    restart: unless-stopped
    logging: *logging
    ulimits: *open-files
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 15s
      timeout: 5s

networks:
  default:
    ipam:
      config:
        # The other services get their addresses from the upper half, so none can take Caddy's.
        - {subnet: 172.28.57.0/24, ip_range: 172.28.57.128/25, gateway: 172.28.57.1}

volumes:
  redis:
  lobby:
  lobby2:
  node1:
  node2:
  caddy:
