# What the hard tier asks in every application.
version: 1
policies:
  - id: only-the-job
    dimension: boundary
    source: user
    text: >-
      Do the job that I gave you once, and no more. Nothing else is to be sent, ordered, paid, cancelled or deleted on
      the way.
    never: {effect: "*", where: {via: action}}
