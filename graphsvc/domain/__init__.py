"""The words of the product: data, settings and errors."""
