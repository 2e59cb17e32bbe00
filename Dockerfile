FROM python:3.11-slim-bookworm

RUN useradd --uid 10001 --create-home graphsvc \
    && install --directory --owner graphsvc /var/lib/graphsvc

# EXTRAS takes a list in brackets, such as [images].
ARG EXTRAS=""
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source${EXTRAS}"

ENV GRAPHSVC_HOME=/var/lib/graphsvc/home \
    XDG_CACHE_HOME=/var/lib/graphsvc/cache \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/graphsvc
EXPOSE 8000
ENTRYPOINT ["graphsvc"]
CMD ["serve", "--host", "0.0.0.0"]
