"""The mixer's format. It stands alone because `synth` imports numpy, for which the menu does not wait."""

RATE_HZ = 48_000
BUFFER_SAMPLES = 512
