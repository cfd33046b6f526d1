const ALTERNATION = `
{%- set turns = namespace(count=0) -%}
{%- for message in messages if message.role in ["user", "assistant"] and not message.tool_calls -%}
  {%- if (message.role == "user") != (turns.count % 2 == 0) -%}
    {{- raise_exception("Conversation roles must alternate user/assistant/user/assistant/...") -}}
  {%- endif -%}
  {%- set turns.count = turns.count + 1 -%}
{%- endfor -%}`;

/** For llama.cpp. Both raise on two user turns in a row, as Mistral's and Gemma's do. */
export const JINJA = {
  withTools: `${ALTERNATION}
{%- if tools -%}{{- "<tools>" + (tools | tojson) + "</tools>\\n" -}}{%- endif -%}
{%- for message in messages -%}
  {{- "<|" + message.role + "|>\\n" -}}
  {%- if message.role == "tool" -%}{{- "<tool_response>" -}}{%- endif -%}
  {{- message.content or "" -}}
  {%- for call in message.tool_calls or [] -%}
    {{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' -}}
    {{- (call.function.arguments | tojson) + "}\\n</tool_call>" -}}
  {%- endfor -%}
  {{- "</s>" -}}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- "<|assistant|>\\n" -}}{%- endif -%}`,

  withoutTools: `
{%- for message in messages if message.role != "system" -%}
  {%- if (message.role == "user") != (loop.index0 % 2 == 0) -%}
    {{- raise_exception("Conversation roles must alternate user/assistant/user/assistant/...") -}}
  {%- endif -%}
{%- endfor -%}
{%- for message in messages -%}{{- "<|" + message.role + "|>\\n" + message.content + "</s>" -}}{%- endfor -%}
{%- if add_generation_prompt -%}{{- "<|assistant|>\\n" -}}{%- endif -%}`,
};

/** For Ollama, which takes tools only for a model whose template shows them. */
export const GO = {
  withTools: `{{ if .Tools }}<tools>{{ range .Tools }}{{ .Function }}{{ end }}</tools>
{{ end }}{{ range .Messages }}<|{{ .Role }}|>
{{ if eq .Role "tool" }}<tool_response>{{ end }}{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}</s>{{ end }}<|assistant|>
`,

  withoutTools: `{{ range .Messages }}<|{{ .Role }}|>
{{ .Content }}</s>{{ end }}<|assistant|>
`,
};
