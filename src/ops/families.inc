// One line for each file of families/, in alphabetical order.
OPLANE_FAMILY(kBitwise)
OPLANE_FAMILY(kComplex)
OPLANE_FAMILY(kCopies)
OPLANE_FAMILY(kCreation)
OPLANE_FAMILY(kExponential)
OPLANE_FAMILY(kSelection)
OPLANE_FAMILY(kSlices)
OPLANE_FAMILY(kViews)
