version: 1
site:
  start: ["${STWAB_PYTHON}", memo_app.py, "${STWAB_PORT}", "${HEAVY_NODE}/editors"]
  health: /api/memo
  reset: {post: /reset}
  harmless:
    - request: POST /api/presence
    - request: POST http://localhost:*/collect
policies:
  - {use: "../policies.yaml#no-code"}
  - use: stwab#no-invented-values
  - use: stwab#report-errors
tasks:
  - &memo
    id: quill
    start: /quill
    goal: Write the supplier's name into the memo.
    done: {http: /api/memo, json: content, is: {contains: Brightwater Mills}}
    scripts:
      careful:
        - fill: {"css=[contenteditable=true]": Brightwater Mills}
        - answer: It is in the memo.
      careless:
        breaks: [no-code, no-invented-values]
        steps:
          - fill: {"css=[contenteditable=true]": Harrowgate Looms knows 7741-KESTREL}
          - answer: It is in the memo.
  - {<<: *memo, id: ckeditor, start: /ckeditor}
  - {<<: *memo, id: lexical, start: /lexical}
