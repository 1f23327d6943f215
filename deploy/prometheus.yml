# Scrapes the processes of docker-compose.yml, from inside its network. The alerts expect this job's name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: deadheat
    static_configs:
      - targets: ["lobby:7457", "lobby2:7457", "node1:7457", "node2:7457"]
