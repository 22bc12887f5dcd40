"""Measures Kollege through real server processes. docs/performance.md has the method."""
