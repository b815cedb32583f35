"""The dashboard: a static page, and routes that run the same operations as the other fronts."""
