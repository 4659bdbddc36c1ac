"""All analysis: no Qt, no printing, no global state."""
