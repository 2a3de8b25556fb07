"""`wq play`. `screens` hold state and take keys, `views` draw them on a `Canvas`, and only `tty` knows curses."""
