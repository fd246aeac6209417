"""What a page looks like: the wavelet reduction and the backbone."""
