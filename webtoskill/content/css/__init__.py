"""What a site's CSS does to its text: what it hides, sets apart or strikes out."""
