# Each alert is quiet after four minutes, and fires after fourteen.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="deadheat",instance="a"}', values: 1x5 0x10}
    alert_rule_test:
      - {alertname: DeadHeatProcessDown, eval_time: 4m}
      - alertname: DeadHeatProcessDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, job: deadheat, instance: a}
            exp_annotations:
              summary: "a does not answer. Start it, and read why it stopped."

  - interval: 1m
    input_series:
      - {series: 'deadheat_lobby_leading{instance="a"}', values: 1x5 0x10}
      - {series: 'deadheat_lobby_leading{instance="b"}', values: 0x16}
    alert_rule_test:
      - {alertname: DeadHeatNoLobby, eval_time: 4m}
      - alertname: DeadHeatNoLobby
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No lobby has the players. Check the lobbies and Redis."

  - interval: 1m
    input_series:
      - {series: 'deadheat_lobby_leading{instance="a"}', values: 1x16}
      - {series: 'deadheat_lobby_leading{instance="b"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: DeadHeatTwoLobbies, eval_time: 4m}
      - alertname: DeadHeatTwoLobbies
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Two lobbies have players. One is cut off from Redis, or was given another store."

  - interval: 1m
    input_series:
      - {series: 'deadheat_problem{instance="a",kind="store"}', values: 0x5 1x10}
      - {series: 'deadheat_problem{instance="b",kind="standby"}', values: 1x16}
    alert_rule_test:
      - {alertname: DeadHeatUnhealthy, eval_time: 4m}
      - alertname: DeadHeatUnhealthy
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, kind: store}
            exp_annotations:
              summary: "a cannot both start a match and record it (store). Its log has the cause and the remedy."

  - interval: 1m
    input_series:
      - {series: 'deadheat_node_unreachable{node="wss://example.org/node1"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: DeadHeatNodeUnreachable, eval_time: 4m}
      - alertname: DeadHeatNodeUnreachable
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, node: "wss://example.org/node1"}
            exp_annotations:
              summary: "Players do not reach wss://example.org/node1. Check its public URL and the proxy."

  - interval: 1m
    input_series:
      - {series: 'deadheat_outbox_size{instance="a"}', values: 0 0 2 0 0 0 3x10}
    alert_rule_test:
      - {alertname: DeadHeatResultsWaiting, eval_time: 4m}
      - alertname: DeadHeatResultsWaiting
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "Results wait in the outbox of a. Mend the store, and keep that data folder."

  - interval: 1m
    input_series:
      - {series: 'deadheat_outbox_set_aside{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: DeadHeatResultsSetAside, eval_time: 4m}
      - alertname: DeadHeatResultsSetAside
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a has set results aside. Its log says why, and how to retry them."

  - interval: 1m
    input_series:
      - {series: 'deadheat_journal_backlog{instance="a"}', values: 0x5 4x10}
    alert_rule_test:
      - {alertname: DeadHeatJournalWaiting, eval_time: 4m}
      - alertname: DeadHeatJournalWaiting
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "Rooms and tournaments on a wait for the store. Mend it before restarting the lobby."

  - interval: 1m
    input_series:
      - {series: 'deadheat_lost_matches_total{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: DeadHeatMatchesLost, eval_time: 4m}
      - alertname: DeadHeatMatchesLost
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "Matches went with a node that died or fell silent. Read the logs of the nodes."

  - interval: 1m
    input_series:
      - {series: 'deadheat_ended_matches_total{instance="a",end="aborted"}', values: 0x5 1x10}
      - {series: 'deadheat_ended_matches_total{instance="a",end="finished"}', values: 0+9x16}
    alert_rule_test:
      - {alertname: DeadHeatMatchesAborted, eval_time: 4m}
      - alertname: DeadHeatMatchesAborted
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, end: aborted}
            exp_annotations:
              summary: "a aborted a match: it stalled, lost its network or was stopped in a hurry."

  - interval: 1m
    input_series:
      - {series: 'deadheat_faults_total{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: DeadHeatFaults, eval_time: 4m}
      - alertname: DeadHeatFaults
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a met a bug. Please report the traceback in its log."

  - interval: 1m
    input_series:
      - {series: 'deadheat_tick_lateness_seconds_bucket{instance="a",le="0.008"}', values: 0+3600x5 21000+3000x10}
      - {series: 'deadheat_tick_lateness_seconds_bucket{instance="a",le="0.016"}', values: 0+3600x16}
      - {series: 'deadheat_tick_lateness_seconds_bucket{instance="a",le="+Inf"}', values: 0+3600x16}
    alert_rule_test:
      - {alertname: DeadHeatTicksLate, eval_time: 4m}
      - alertname: DeadHeatTicksLate
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a is short of CPU. Add a node, or lower --max-matches."

  - interval: 1m
    input_series:
      - {series: 'deadheat_void_moves_total{instance="a",reason="late"}', values: 0+1x5 100+100x10}
      - {series: 'deadheat_moves_total{instance="a"}', values: 0+1000x16}
    alert_rule_test:
      - {alertname: DeadHeatMovesVoid, eval_time: 4m}
      - alertname: DeadHeatMovesVoid
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "Over 1% of the moves on a are void. Check its network."
