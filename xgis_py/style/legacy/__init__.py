"""The syntaxes that came before expressions, converted to the same nodes."""
