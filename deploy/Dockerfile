# Build from the top of the repository: docker build -f deploy/Dockerfile -t kubectl-karmada .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm run binary

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/dist/kubectl-karmada /kubectl-karmada
ENTRYPOINT ["/kubectl-karmada"]
