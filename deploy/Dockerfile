# Build from the top of the repository: docker build -f deploy/Dockerfile -t kubectl-karmada .
FROM node:26-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm run binary
# Node needs libatomic, which the image below lacks. Its folder depends on the architecture.
RUN cp --dereference /usr/lib/*-linux-gnu/libatomic.so.1 dist/

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /source/dist/libatomic.so.1 /usr/lib/
COPY --from=build /source/dist/kubectl-karmada /kubectl-karmada
ENTRYPOINT ["/kubectl-karmada"]
