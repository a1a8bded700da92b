FROM python:3.12-slim

WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY triplemill triplemill
RUN pip install --no-cache-dir . \
    && useradd --create-home triplemill \
    && install -d -o triplemill /cache /data

ENV TRIPLEMILL_CACHE=/cache/triplemill HF_HOME=/cache/huggingface TRIPLEMILL_DATA=/data
USER triplemill
WORKDIR /home/triplemill
EXPOSE 8000
CMD ["triplemill", "serve", "--host", "0.0.0.0", "--port", "8000"]
