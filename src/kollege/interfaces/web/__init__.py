"""What the browser needs beside the JSON API: the app itself, its cookie, and the live connection."""
