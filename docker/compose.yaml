# A run with its dashboard on one machine. From this folder:
#   export MARKPROOF_SECRET=$(openssl rand -hex 32)
#   docker compose up --build
# Grafana is then at http://localhost:3000, and the run is in the volume `runs`.
name: markproof

x-markproof: &markproof
  image: markproof
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  secrets: [markproof]

services:
  coordinator:
    <<: *markproof
    command:
      - coordinator
      - ${MARKPROOF_JOB:-nightly}
      - --bind=tcp://0.0.0.0:5555
      - --metrics=0.0.0.0:9100
      - --pushgateway=http://pushgateway:9091
      - --secret-file=/run/secrets/markproof
      - --out=/runs/${MARKPROOF_RUN:-run}
      - --resume
    volumes: ["runs:/runs"]
    depends_on: [pushgateway]

  worker:
    <<: *markproof
    command:
      - worker
      - --job=${MARKPROOF_JOB:-nightly}
      - --connect=tcp://coordinator:5555
      - --secret-file=/run/secrets/markproof
      - --jobs=1
    deploy:
      replicas: ${MARKPROOF_WORKERS:-4}

  pushgateway:
    image: prom/pushgateway:v1.11.1

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/markproof.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ../helm/files/dashboard.json:/etc/grafana/markproof.json:ro

secrets:
  markproof:
    environment: MARKPROOF_SECRET

volumes:
  runs:
