/** `expectRefusal` for the package as a test loaded it: each bundle has its own OplaneError. */
module.exports = (OplaneError) =>
  /** Asserts that `action` throws an OplaneError with this code, and leaks nothing. Returns it. */
  function expectRefusal(op, code, action) {
    const { tensors, bytes } = op.memory();
    let thrown;
    try {
      action();
    } catch (error) {
      thrown = error;
    }
    expect(thrown).toBeInstanceOf(OplaneError);
    expect(thrown).toMatchObject({ code });
    expect(op.memory()).toMatchObject({ tensors, bytes });
    return thrown;
  };
