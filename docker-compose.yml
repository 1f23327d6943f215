# `docker compose up` serves wss://localhost. Set DEADHEAT_DOMAIN, in .env, to serve a public name.
# Any other DEADHEAT_ setting in .env reaches the lobby and the match nodes. See docs/public-server.md.
name: deadheat

x-settings: &settings
  DEADHEAT_STORE: redis://redis
  # Caddy alone. Trusting the whole network would include its gateway, where outside traffic can appear.
  DEADHEAT_TRUSTED_PROXY: 172.28.57.2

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
    test: [CMD, python, -c, "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', 7457, timeout=4); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
    interval: 15s
    timeout: 5s
    start_period: 15s

# Services stop in the reverse of the order of their needs, so the nodes drain while the rest still run.
x-node: &node
  <<: *server
  stop_grace_period: 3m
  depends_on:
    redis: {condition: service_healthy}
    caddy: {condition: service_started}
    lobby: {condition: service_started}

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
    <<: *server
    environment:
      <<: *settings
      DEADHEAT_ROLE: lobby
      DEADHEAT_PUBLIC_URL: wss://${DEADHEAT_DOMAIN:-localhost}
    volumes: [lobby:/data]
    depends_on:
      redis: {condition: service_healthy}
      caddy: {condition: service_started}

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
  node1:
  node2:
  caddy:
