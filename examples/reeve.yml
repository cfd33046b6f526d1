# Copy this to .github/reeve.yml (or .gitea/reeve.yml) on your default branch.

# shadow only records, assist comments and recommends, autonomous also merges and closes.
mode: assist

admission:
  # People with write access are always reviewed. Anyone else waits for `/reeve review`.
  allow: ["dependabot[bot]"]

review:
  # The rules still read these; the model does not. `!` makes an exception.
  ignore: ["**/*.snap", "!test/api/**"]

rules:
  # A rule takes `false`, or a scope.
  secret:
    ignore: ["test/fixtures/**"]

merge:
  method: squash
  # main, master, production and their like count only when they are named.
  branches: [develop, "release/*"]
  requiredChecks: [test]
  # These need a person, besides the built-in ones such as CI's files.
  sensitivePaths: [billing/]
  # Your own conditions, and times at which nothing merges. See docs/pull-requests.md.
  # rules:
  #   - name: code needs a person
  #     unless: { onlyPaths: ["docs/**"] }
  #     require: { approvals: 1 }
  # freeze:
  #   - { days: [fri, sat, sun], timeZone: Europe/Berlin }
