"""Projects of earlier formats. No other code knows what they held."""
