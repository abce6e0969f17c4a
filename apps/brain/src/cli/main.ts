import { main } from './program.ts';

main(process.argv);
