"""Drawing the app on a canvas. Views change no state, but tell a `Scroll` how much fits."""
