function noteLoss(){}
