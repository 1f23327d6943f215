"""The screens. Each is a model, which decides what is shown and can be done, and lays that out as widgets."""
