FROM python:3.12-slim AS build
WORKDIR /source
RUN python -m venv /opt/proofplate
COPY requirements/hosted.txt .
RUN /opt/proofplate/bin/pip install --no-cache-dir --require-hashes --requirement hosted.txt
COPY . .
RUN /opt/proofplate/bin/pip install --no-cache-dir --no-deps .

FROM python:3.12-slim
COPY --from=build /opt/proofplate /opt/proofplate
RUN useradd --uid 10001 --create-home proofplate && install --directory --owner proofplate /data
USER proofplate
ENV PATH=/opt/proofplate/bin:$PATH PROOFPLATE_HOME=/data PROOFPLATE_LOG_FORMAT=json
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["proofplate"]
CMD ["serve", "--host", "0.0.0.0"]
