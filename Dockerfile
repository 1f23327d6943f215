FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements/ requirements/
# The server needs neither the window's libraries nor, once the wheel is built, the build tools.
RUN python -m venv /opt/deadheat \
    && grep -v -E '^(numpy|pygame-ce)==' requirements/runtime.txt > server.txt \
    && /opt/deadheat/bin/pip install --no-cache-dir --no-deps -r server.txt \
    && python -m venv /opt/tools \
    && /opt/tools/bin/pip install --no-cache-dir --no-deps -r requirements/build.txt
COPY . .
# An image without the browser client would be a surprise, so here a failure to build it is fatal.
RUN /opt/tools/bin/python scripts/bundle \
    && /opt/tools/bin/hatchling build --target wheel \
    && /opt/deadheat/bin/pip install --no-cache-dir --no-deps dist/*.whl

FROM python:3.13-slim
RUN useradd --uid 10001 --home-dir /data deadheat && install --directory --owner deadheat /data
COPY --from=build /opt/deadheat /opt/deadheat
ENV PATH=/opt/deadheat/bin:$PATH DEADHEAT_HOST=0.0.0.0 DEADHEAT_PORT=7457 DEADHEAT_DATA_DIR=/data
USER deadheat
WORKDIR /data
VOLUME /data
EXPOSE 7457
CMD ["deadheat-server"]
