"""Forms turn what people type into a request. The request's own model validates it."""
