"""Code in every form that sites write it becomes one plain form: a `pre` with its text, and its language as `lang`."""
