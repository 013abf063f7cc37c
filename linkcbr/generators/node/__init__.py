"""What the generators that run on Node.js share: a configuration that is code, and routes that only a build knows."""
