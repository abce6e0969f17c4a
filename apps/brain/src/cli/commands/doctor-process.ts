/** Tries the backends in a process of its own, since drivers write to standard error and can crash. */
import { examineBackends } from '@brain/compute';

examineBackends().then((reports) => process.send?.(reports, () => process.exit()));
