# The markproof image. From the project's root:
#   docker build -f docker/Dockerfile -t markproof .

# Any Debian 12 image.
ARG BASE_IMAGE=debian:12-slim

# To use the package of `./dev package` in place of this stage, add --build-context packages=build/packages.
FROM ${BASE_IMAGE} AS packages
WORKDIR /src
COPY scripts/packages/build.txt scripts/packages/
RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
    xargs apt-get install -y -qq --no-install-recommends dpkg-dev file < scripts/packages/build.txt
COPY . .
RUN ./dev package deb && mv build/packages/markproof_*.deb /

# The chart calls the Kubernetes API with curl.
FROM ${BASE_IMAGE}
COPY --from=packages /markproof_*.deb /tmp/packages/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ca-certificates curl /tmp/packages/markproof_*.deb \
    && apt-get clean && rm -rf /tmp/packages /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /runs --no-create-home markproof \
    && install -d -o markproof -g markproof /runs
USER 10001:10001
WORKDIR /runs
ENTRYPOINT ["markproof"]
CMD ["--help"]
