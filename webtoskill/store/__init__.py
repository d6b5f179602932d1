"""The only code that knows the task folder's names and formats."""
