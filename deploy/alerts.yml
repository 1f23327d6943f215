# Prometheus alerts for Dead Heat. `promtool test rules alerts_test.yml` shows each firing.
groups:
  - name: deadheat
    rules:
      - alert: DeadHeatProcessDown
        expr: up{job="deadheat"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Start it, and read why it stopped."

      - alert: DeadHeatNoLobby
        expr: sum(deadheat_lobby_leading) == 0 or absent(deadheat_lobby_leading)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No lobby has the players. Check the lobbies and Redis."

      - alert: DeadHeatTwoLobbies
        expr: sum(deadheat_lobby_leading) > 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Two lobbies have players. One is cut off from Redis, or was given another store."

      - alert: DeadHeatUnhealthy
        expr: deadheat_problem{kind!~"standby|stopping"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot both start a match and record it ({{ $labels.kind }}). Its log has the cause and the remedy."

      - alert: DeadHeatNodeUnreachable
        expr: deadheat_node_unreachable == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Players do not reach {{ $labels.node }}. Check its public URL and the proxy."

      - alert: DeadHeatResultsWaiting
        expr: deadheat_outbox_size > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Results wait in the outbox of {{ $labels.instance }}. Mend the store, and keep that data folder."

      - alert: DeadHeatResultsSetAside
        expr: deadheat_outbox_set_aside > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has set results aside. Its log says why, and how to retry them."

      - alert: DeadHeatJournalWaiting
        expr: deadheat_journal_backlog > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Rooms and tournaments on {{ $labels.instance }} wait for the store. Mend it before restarting the lobby."

      - alert: DeadHeatMatchesLost
        expr: increase(deadheat_lost_matches_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Matches went with a node that died or fell silent. Read the logs of the nodes."

      - alert: DeadHeatMatchesAborted
        expr: increase(deadheat_ended_matches_total{end="aborted"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} aborted a match: it stalled, lost its network or was stopped in a hurry."

      - alert: DeadHeatFaults
        expr: increase(deadheat_faults_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} met a bug. Please report the traceback in its log."

      - alert: DeadHeatTicksLate
        expr: histogram_quantile(0.99, rate(deadheat_tick_lateness_seconds_bucket[5m])) > 0.008
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is short of CPU. Add a node, or lower --max-matches."

      - alert: DeadHeatMovesVoid
        expr: sum by (instance) (rate(deadheat_void_moves_total[5m])) > 0.01 * sum by (instance) (rate(deadheat_moves_total[5m]) > 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the moves on {{ $labels.instance }} are void. Check its network."
