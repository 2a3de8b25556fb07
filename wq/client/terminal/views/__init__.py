"""Drawing the app on a canvas. Views read state and never change it."""
