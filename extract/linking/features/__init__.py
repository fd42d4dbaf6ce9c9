"""The named features of an alternative. Names are for the weights and for `explain`: no logic reads them."""
