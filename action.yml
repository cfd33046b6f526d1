name: Reeve
description: Reviews pull requests with your own model, merges what is safe, and answers issues.
branding:
  icon: git-merge
  color: green

inputs:
  state-key:
    description: The key that encrypts and authenticates Reeve's state. `reeve init` makes one.
  token:
    description: The token that Reeve acts with. Give a personal access token or an App's for what the job's own cannot do.
    default: ${{ github.token }}
  app-id:
    description: With app-private-key, act as this GitHub App instead of with the token.
  app-private-key:
    description: The App's private key, in PEM form.
  anthropic-api-key:
    description: A key for Anthropic's models.
  openai-api-key:
    description: A key for OpenAI's models.
  google-api-key:
    description: A key for Google's models.
  model:
    description: The model, as provider/name. One provider's key is enough without it.
  model-effort:
    description: How hard the model thinks, as REEVE_MODEL_EFFORT.
  issue-model:
    description: Another model for triage and replies.
  model-base-url:
    description: The model's endpoint, for any provider.
  model-api-key:
    description: The key for that endpoint.
  dry-run:
    description: With true, Reeve decides and writes nothing, not even its state. So each run pays for its reviews again, outside the daily budget.
    default: "false"
  job-name:
    description: The job's name, if it differs from its id. Reeve does not wait for its own job, which it needs read access to Actions to recognise.

outputs:
  number:
    description: The pull request or issue, when the run looked at exactly one.
    value: ${{ steps.reeve.outputs.number }}
  decision:
    description: For that pull request, approve, request-changes, close or needs-human.
    value: ${{ steps.reeve.outputs.decision }}
  merged:
    description: Whether this run merged a pull request, as true or false.
    value: ${{ steps.reeve.outputs.merged }}
  results:
    description: A JSON list of every item looked at. It holds no text from a pull request, an issue or a model.
    value: ${{ steps.reeve.outputs.results }}

runs:
  using: composite
  steps:
    # The script reads these to learn which packages the run needs. npm gets none of them.
    - name: Install Reeve's packages
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/action/install.mjs
      env:
        REEVE_MODEL: ${{ inputs.model || env.REEVE_MODEL }}
        REEVE_ISSUE_MODEL: ${{ inputs.issue-model || env.REEVE_ISSUE_MODEL }}

    - name: Run Reeve
      id: reeve
      shell: bash
      working-directory: ${{ github.action_path }}
      run: exec node --import tsx src/hosts/action/main.ts
      env:
        # That cache is in the temporary folder, where an earlier job on this runner could have left code.
        TSX_DISABLE_CACHE: "1"
        GITHUB_TOKEN: ${{ inputs.token }}
        REEVE_STATE_KEY: ${{ inputs.state-key || env.REEVE_STATE_KEY }}
        REEVE_APP_ID: ${{ inputs.app-id || env.REEVE_APP_ID }}
        REEVE_APP_PRIVATE_KEY: ${{ inputs.app-private-key || env.REEVE_APP_PRIVATE_KEY }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key || env.ANTHROPIC_API_KEY }}
        OPENAI_API_KEY: ${{ inputs.openai-api-key || env.OPENAI_API_KEY }}
        GOOGLE_GENERATIVE_AI_API_KEY: ${{ inputs.google-api-key || env.GOOGLE_GENERATIVE_AI_API_KEY }}
        REEVE_MODEL: ${{ inputs.model || env.REEVE_MODEL }}
        REEVE_ISSUE_MODEL: ${{ inputs.issue-model || env.REEVE_ISSUE_MODEL }}
        REEVE_MODEL_EFFORT: ${{ inputs.model-effort || env.REEVE_MODEL_EFFORT }}
        REEVE_MODEL_BASE_URL: ${{ inputs.model-base-url || env.REEVE_MODEL_BASE_URL }}
        REEVE_MODEL_API_KEY: ${{ inputs.model-api-key || env.REEVE_MODEL_API_KEY }}
        REEVE_DRY_RUN: ${{ inputs.dry-run }}
        REEVE_JOB_NAME: ${{ inputs.job-name }}
