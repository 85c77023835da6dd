"""What playprobe stores: scenarios, reports, accepted findings and the state folder."""
