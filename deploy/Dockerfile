# From the repository's root: docker build -f deploy/Dockerfile -t wadi .
FROM debian:12 AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates dpkg-dev file make
WORKDIR /source
COPY . .
RUN make build && cpack --config build/release/CPackConfig.cmake -G DEB

FROM debian:12-slim
RUN --mount=type=bind,from=build,source=/source/build/release/package,target=/package \
    apt-get update && apt-get install -y --no-install-recommends openssl /package/wadi_*.deb \
    && rm -rf /var/lib/apt/lists/*
USER wadi
WORKDIR /var/lib/wadi
VOLUME /var/lib/wadi
# Wadi starts on this address only with a token, and TLS or a declared proxy.
ENV WADI_DATA_DIR=/var/lib/wadi/data WADI_SERVER_LISTEN=0.0.0.0:8081
EXPOSE 8081
ENTRYPOINT ["wadi"]
CMD ["serve"]
